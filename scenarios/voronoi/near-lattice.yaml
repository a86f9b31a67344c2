description: "A lattice disturbed by 1e-9: nearly every decision is a near tie."
family: voronoi
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {file: cases/near-lattice.csv}
expect:
  fragments: 216
  volume: {value: 1, within: 1e-9}
  largest_fragment: {value: 0.00462962963, within: 1e-6}
