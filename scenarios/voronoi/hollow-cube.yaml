description: A cut through a cavity needs a cap with a hole.
family: voronoi
solid: {mesh: cases/hollow-cube.obj}
sites: {file: cases/hollow-cube.csv}
expect:
  fragments: 2
  volume: {value: 26, within: 1e-9}
  largest_fragment: {value: 13, within: 1e-6}
