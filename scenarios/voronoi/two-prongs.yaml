description: "One cell holds two pieces that do not touch: two fragments."
family: voronoi
solid: {mesh: cases/two-prongs.obj}
sites: {file: cases/two-prongs.csv}
expect:
  fragments: 3
  volume: {value: 7, within: 1e-9}
  largest_fragment: {value: 4, within: 1e-6}
