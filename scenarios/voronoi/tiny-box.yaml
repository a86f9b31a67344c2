description: The result does not depend on the unit of length.
family: voronoi
solid: {box: [0, 0, 0, 0.0001, 0.0001, 0.0001]}
sites: {file: cases/tiny-box.csv}
expect:
  fragments: 20
  volume: {value: 1e-12, within: 1e-9}
  largest_fragment: {value: 1.096427372e-13, within: 1e-6}
