description: Sites on one line cut slabs.
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/collinear.csv}
expect:
  fragments: 5
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.225, within: 1e-6}
