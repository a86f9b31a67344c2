description: A repeated site counts once, with a warning.
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/duplicate-site.csv}
expect:
  fragments: 20
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.1096427372, within: 1e-6}
