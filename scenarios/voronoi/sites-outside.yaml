description: A site outside the solid gives a fragment only if its cell reaches in.
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/sites-outside.csv}
expect:
  fragments: 2
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.75, within: 1e-6}
