// The one way in which a file leaves the app.

const saved = new Set();

// `file` is an address from download_route.offer, which names it, or a Blob made in the browser.
export function save(file, name = "") {
  const link = document.createElement("a");
  link.href = file instanceof Blob ? URL.createObjectURL(file) : file;
  link.download = name;
  link.click();
  if (file instanceof Blob) setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The browser's half of downloads.py, which repeats an address until it has been fetched.
export default function render({ data }) {
  for (const address of data) {
    if (!saved.has(address)) save(address);
    saved.add(address);
  }
}
