description: "One block floats and one touches along an edge only: neither is held."
family: stress
structure: {blocks: cases/loose-blocks.csv}
material: {density: 2400}
breakable: false
expect:
  reaction: {value: 23544, within: 1e-5}
  unsupported_mass: {value: 4800, within: 1e-9}
