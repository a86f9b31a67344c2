// The report's script is the files plots/page*.js, joined. This one comes first.
// It opens bundles: the compressed charts and scenes, which are in the page or in files beside it.
"use strict";

function addElement(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// A site's bundle is a script that leaves a data URL on its own element.
function loadBundleFile(url) {
  return new Promise((resolve, reject) => {
    const script = addElement(document.head, "script", {src: url});
    script.onload = script.onerror = () => {
      script.remove();
      if (script.bundle) resolve(script.bundle);
      else reject(new Error(`${url} could not be loaded. Keep that folder beside this page.`));
    };
  });
}

// Returns the bundle that an element names, as a Response.
async function openBundle(element) {
  if (!window.DecompressionStream) throw new Error("This browser is too old to unpack the figures.");
  const source = document.getElementById(element.dataset.bundle).value;
  const url = source.startsWith("data:") ? source : await loadBundleFile(source);
  const text = atob(url.slice(url.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

function showFault(parent, error) {
  addElement(parent, "p", {className: "caveat", role: "alert", textContent: error.message});
}

