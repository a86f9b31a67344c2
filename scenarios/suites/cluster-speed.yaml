description: The cluster family's targets, against METIS and against no hierarchy.
repeats: 9
timeout: 600
figures: [time, threads, error]
runs:
  - scenario: cluster/block
    set: {leaves: 100000, levels: 50x40, metis.mode: [recursive, k-way, mixed]}
  - scenario: cluster/block
    algorithms: [flat, multilevel]
    threads: 2
    set: {leaves: [10000, 100000], levels: 50x40}
  - scenario: cluster/block
    algorithms: multilevel
    threads: 2
    set: {leaves: 1000000, levels: 50x40}
targets:
  - name: metis's fastest mode over multilevel, thread for thread
    column: setup_ms
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: metis mode=mixed}
    over: {algorithm: multilevel}
    at_least: 2
  - name: metis over multilevel on two threads
    column: setup_ms
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: metis mode=recursive}
    over: {algorithm: multilevel, threads: 2}
    at_least: 3
  - name: the same, k-way
    column: setup_ms
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: metis mode=k-way}
    over: {algorithm: multilevel, threads: 2}
    at_least: 3
  - name: the same, mixed
    column: setup_ms
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: metis mode=mixed}
    over: {algorithm: multilevel, threads: 2}
    at_least: 3
  - name: multilevel over metis
    column: cut
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: multilevel}
    over: {algorithm: metis mode=recursive}
    at_most: 1.03
  - name: the same, k-way
    column: cut
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: multilevel}
    over: {algorithm: metis mode=k-way}
    at_most: 1.03
  - name: multilevel's balance
    column: imbalance
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: multilevel}
    at_most: 1.05
  - name: multilevel's broken clusters
    column: disconnected
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: multilevel}
    at_most: 0
  - name: ten small hits, 100,000 leaves over 10,000
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: multilevel, threads: 2}
    over: {scenario: cluster/block leaves=10000 levels=50x40}
    at_most: 2
  - name: flat over multilevel, 10,000 leaves
    column: active_bodies
    of: {scenario: cluster/block leaves=10000 levels=50x40, algorithm: flat, threads: 2}
    over: {algorithm: multilevel}
    at_least: 10
  - name: the same, 100,000
    column: active_bodies
    of: {scenario: cluster/block leaves=100000 levels=50x40, algorithm: flat, threads: 2}
    over: {algorithm: multilevel}
    at_least: 10
  - name: a million leaves over 100,000
    column: total_ms
    of: {scenario: cluster/block leaves=1000000 levels=50x40, algorithm: multilevel, threads: 2}
    over: {scenario: cluster/block leaves=100000 levels=50x40}
    at_most: 13
