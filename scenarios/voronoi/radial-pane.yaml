description: Rings of sites in a wide, thin pane.
family: voronoi
solid: {box: [0, 0, 0, 10000, 10000, 10]}
sites: {file: cases/radial-pane.csv}
expect:
  fragments: 48
  volume: {value: 1000000000, within: 1e-9}
  largest_fragment: {value: 70499134.26, within: 1e-6}
