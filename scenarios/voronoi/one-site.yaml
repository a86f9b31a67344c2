description: One site leaves the solid whole.
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/one-site.csv}
expect:
  fragments: 1
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 1, within: 1e-6}
