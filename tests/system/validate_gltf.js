// usage: node validate_gltf.js FILE... Fails if Khronos's validator finds an error or a warning.
"use strict";
const fs = require("fs");
const validator = require("gltf-validator");

const WARNING = 1; // an error is 0, and information and hints are higher

async function main(files) {
  for (const file of files) {
    const {issues} = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {maxIssues: 0});
    for (const issue of issues.messages.filter(({severity}) => severity <= WARNING).slice(0, 5)) {
      console.error(`${file}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
  console.log(`${files.length} files were checked`);
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
