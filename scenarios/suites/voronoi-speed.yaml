description: The voronoi family's speed targets, against Voro++ and with size.
repeats: 11
figures: [time, growth, threads]
runs:
  - scenario: voronoi/uniform
    algorithms: [voro++, clip, delaunay]
    set: {sites.count: [1000, 100000]}
  - scenario: voronoi/impact
    algorithms: [voro++, clip, delaunay]
    set: {sites.count: [1000, 100000]}
  - scenario: voronoi/uniform
    algorithms: [clip, delaunay]
    threads: 1
    set: {sites.count: 1000000}
  - scenario: voronoi/statue
    algorithms: [clip, delaunay]
    threads: 1
    set: {solid.triangles: 10000, sites.count: 100}
  - scenario: voronoi/statue
    algorithms: [clip, delaunay]
    threads: 1
    set: {solid.triangles: 100000, sites.count: 1000}
targets:
  - name: voro++ over delaunay, uniform 1000
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=1000, algorithm: voro++}
    over: {algorithm: delaunay}
    at_least: 2
  - name: voro++ over delaunay, uniform 100000
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=100000, algorithm: voro++}
    over: {algorithm: delaunay}
    at_least: 2
  - name: voro++ over delaunay, impact 1000
    column: total_ms
    of: {scenario: voronoi/impact sites.count=1000, algorithm: voro++}
    over: {algorithm: delaunay}
    at_least: 3
  - name: voro++ over delaunay, impact 100000
    column: total_ms
    of: {scenario: voronoi/impact sites.count=100000, algorithm: voro++}
    over: {algorithm: delaunay}
    at_least: 3
  - name: delaunay, one thread over two, uniform
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=100000, algorithm: delaunay}
    over: {threads: 2}
    at_least: 1.6
  - name: delaunay, one thread over two, impact
    column: total_ms
    of: {scenario: voronoi/impact sites.count=100000, algorithm: delaunay}
    over: {threads: 2}
    at_least: 1.6
  - name: delaunay, a million sites over 100000
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=1000000, algorithm: delaunay}
    over: {scenario: voronoi/uniform sites.count=100000}
    at_most: 13
  - name: delaunay, ten times the triangles and sites
    column: total_ms
    of: {scenario: voronoi/statue solid.triangles=100000 sites.count=1000, algorithm: delaunay}
    over: {scenario: voronoi/statue solid.triangles=10000 sites.count=100}
    at_most: 15
  - name: voro++ over clip, uniform 1000
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=1000, algorithm: voro++}
    over: {algorithm: clip}
    at_least: 2
  - name: voro++ over clip, uniform 100000
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=100000, algorithm: voro++}
    over: {algorithm: clip}
    at_least: 2
  - name: voro++ over clip, impact 1000
    column: total_ms
    of: {scenario: voronoi/impact sites.count=1000, algorithm: voro++}
    over: {algorithm: clip}
    at_least: 3
  - name: voro++ over clip, impact 100000
    column: total_ms
    of: {scenario: voronoi/impact sites.count=100000, algorithm: voro++}
    over: {algorithm: clip}
    at_least: 3
  - name: clip, one thread over two, uniform
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=100000, algorithm: clip}
    over: {threads: 2}
    at_least: 1.6
  - name: clip, one thread over two, impact
    column: total_ms
    of: {scenario: voronoi/impact sites.count=100000, algorithm: clip}
    over: {threads: 2}
    at_least: 1.6
  - name: clip, a million sites over 100000
    column: total_ms
    of: {scenario: voronoi/uniform sites.count=1000000, algorithm: clip}
    over: {scenario: voronoi/uniform sites.count=100000}
    at_most: 13
  - name: clip, ten times the triangles and sites
    column: total_ms
    of: {scenario: voronoi/statue solid.triangles=100000 sites.count=1000, algorithm: clip}
    over: {scenario: voronoi/statue solid.triangles=10000 sites.count=100}
    at_most: 15
