description: The result does not depend on where the solid stands.
family: voronoi
solid: {box: [30000, 0, 1000, 30001, 1, 1001]}
sites: {file: cases/far-from-origin.csv}
expect:
  fragments: 20
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.1096427372, within: 1e-6}
