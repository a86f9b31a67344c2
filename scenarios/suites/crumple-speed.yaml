description: The crumple family's speed targets, on six cars.
repeats: 9
threads: [1, 2]
figures: [time, steps, threads, error]
runs:
  - scenario: crumple/pile-up
    set: {film.frames: 0}
targets:
  - name: dent's error in crush depth
    column: crush_error
    of: {scenario: crumple/pile-up film.frames=0, algorithm: dent, threads: 1}
    at_most: 0.1
  - name: the reference over dent
    column: step_max_ms
    of: {scenario: crumple/pile-up film.frames=0, algorithm: fem, threads: 1}
    over: {algorithm: dent}
    at_least: 10
  - name: dent, one thread over two
    column: total_ms
    of: {scenario: crumple/pile-up film.frames=0, algorithm: dent, threads: 1}
    over: {threads: 2}
    at_least: 1.5
  - name: xpbd, one thread over two
    column: total_ms
    of: {scenario: crumple/pile-up film.frames=0, algorithm: xpbd, threads: 1}
    over: {threads: 2}
    at_least: 1.5
