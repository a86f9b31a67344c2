description: Sites in one plane cut prisms.
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/coplanar.csv}
expect:
  fragments: 12
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.2071858523, within: 1e-6}
