description: Every family and every kind of figure, on small problems.
repeats: 5
runs:
  - scenario: voxel/city
    set: {size: [64, 96], steps: 30}
  - scenario: voxel/city
    set: {size: 160, steps: 30, bounded-box.margin: [4, 16, 64]}
  - scenario: voxel/noise
    set: {size: 64}
  - scenario: voxel/tower-legs
    set: {size: 128}
  - scenario: voxel/bridge
    set: {size: 128}
  - scenario: voxel/ring
    set: {size: 128}
