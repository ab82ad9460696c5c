// Hands a pasted picture to the page's file uploader, so that it is an upload like any other.
export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  const status = parentElement.querySelector("[role=status]");

  function upload(blobs) {
    const input = document.querySelector(`.st-key-${data.container} input[type=file]`);
    const transfer = new DataTransfer();
    const time = new Date().toTimeString().slice(0, 8).replaceAll(":", ".");
    for (const blob of blobs) {
      // Browsers call every screenshot image.png.
      const named = blob.name && blob.name !== "image.png";
      const name = named ? blob.name : `pasted ${time}.${blob.type.split("/")[1]}`;
      transfer.items.add(new File([blob], name, { type: blob.type }));
    }
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
    status.textContent = "";
  }

  function onPaste(event) {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text itself.
    const typing = event.target.closest?.("textarea, input") && types.includes("text/plain");
    if (typing || !files.length) return;
    event.preventDefault();
    upload(files);
  }

  button.onclick = async () => {
    try {
      const blobs = [];
      for (const item of await navigator.clipboard.read()) {
        const type = item.types.find((each) => each.startsWith("image/"));
        if (type) blobs.push(await item.getType(type));
      }
      if (blobs.length) upload(blobs);
      else status.textContent = "No picture is on the clipboard.";
    } catch {
      status.textContent = "Press Ctrl+V or ⌘V instead.";
    }
  };

  // A change of theme runs this again with no clean-up in between.
  document.removeEventListener("paste", button.onPagePaste);
  document.addEventListener("paste", (button.onPagePaste = onPaste));
  return () => document.removeEventListener("paste", onPaste);
}
