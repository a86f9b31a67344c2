description: Forty cells meet in one point.
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/cospherical.csv}
expect:
  fragments: 40
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.04947783735, within: 1e-6}
