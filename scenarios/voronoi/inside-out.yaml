description: "Every face is wound backwards: turned round, with a warning."
family: voronoi
solid: {mesh: cases/inside-out.obj}
sites: {file: cases/inside-out.csv}
expect:
  fragments: 2
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.75, within: 1e-6}
