description: Every family and every kind of chart, on small problems.
repeats: 5
runs:
  - scenario: voxel/city
    set: {size: [64, 128], steps: 40}
  - scenario: voxel/noise
    set: {size: 64}
  - scenario: voxel/tower-legs
    set: {size: 96}
  - scenario: voxel/bridge
    set: {size: 96, bounded-box.margin: [4, 16, 32]}
  - scenario: voxel/ring
    set: {size: 96}
