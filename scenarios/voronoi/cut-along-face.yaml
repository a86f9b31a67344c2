description: The cutting plane lies in a face of the mesh.
family: voronoi
solid: {mesh: cases/cut-along-face.obj}
sites: {file: cases/cut-along-face.csv}
expect:
  fragments: 3
  volume: {value: 7, within: 1e-9}
  largest_fragment: {value: 3, within: 1e-6}
