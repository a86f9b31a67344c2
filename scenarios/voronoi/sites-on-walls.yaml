description: Sites on the corners and faces of the box keep their cells.
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/sites-on-walls.csv}
expect:
  fragments: 15
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.125, within: 1e-6}
