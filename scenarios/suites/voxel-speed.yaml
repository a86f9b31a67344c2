description: The voxel family's speed and memory targets, on large worlds.
repeats: 9
figures: [time, steps, growth, threads]
runs:
  - scenario: voxel/city
    algorithms: [vigra, bit-runs, local-search, brick-graph]
    threads: 1
    set: {size: 256}
  - scenario: voxel/city
    algorithms: [bit-runs]
    threads: [1, 2]
    set: {size: 512}
  - scenario: voxel/city
    algorithms: [local-search, brick-graph]
    set: {size: 512}
  - scenario: voxel/city
    algorithms: [brick-graph]
    set: {size: 1024}
  - scenario: voxel/noise
    algorithms: [vigra, bit-runs, brick-graph]
    threads: 1
    set: {density: [0.31, 0.5]}
targets:
  - name: vigra over bit-runs, city, worst hit
    column: step_max_ms
    of: {scenario: voxel/city size=256, algorithm: vigra}
    over: {algorithm: bit-runs}
    at_least: 25
  - name: vigra over bit-runs, city
    of: {scenario: voxel/city size=256, algorithm: vigra}
    over: {algorithm: bit-runs}
    at_least: 25
  - name: vigra over bit-runs, noise
    of: {scenario: voxel/noise density=0.31, algorithm: vigra}
    over: {algorithm: bit-runs}
    at_least: 6
  - name: vigra over bit-runs, noise that stays up
    of: {scenario: voxel/noise density=0.5, algorithm: vigra}
    over: {algorithm: bit-runs}
    at_least: 6
  - name: bit-runs over brick-graph, city 512
    of: {scenario: voxel/city size=512, algorithm: bit-runs}
    over: {algorithm: brick-graph}
    at_least: 100
  - name: bit-runs over brick-graph, city 512, worst hit
    column: step_max_ms
    of: {scenario: voxel/city size=512, algorithm: bit-runs}
    over: {algorithm: brick-graph}
    at_least: 10
  - name: brick-graph, city 512 over 256
    of: {scenario: voxel/city size=512, algorithm: brick-graph}
    over: {scenario: voxel/city size=256}
    at_most: 2
  - name: bit-runs, one thread over two, city 512
    of: {scenario: voxel/city size=512, algorithm: bit-runs}
    over: {threads: 2}
    at_least: 1.5
  - name: brick-graph, city 1024
    column: peak_mb
    of: {scenario: voxel/city size=1024, algorithm: brick-graph}
    at_most: 1000
