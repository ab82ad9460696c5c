// Hands the route's files to the user. A file arrives as its format, a line end, and its bytes.

const TYPES = { csv: "text/csv", json: "application/json", html: "text/html" };
const PICTURE_SCALE = 2;

export async function save(message, column, notify) {
  const [format] = (await message.slice(0, 8).text()).split("\n");
  const file = message.slice(format.length + 1, message.size, TYPES[format]);
  if (format === "ids") return notify(await copy(await file.text()));
  const blob = format === "png" ? await picture(await file.text()) : file;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = `${column ? `${column.replace(/[^\w.-]+/g, "-")}-` : ""}tokens.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A class reaches the app over plain HTTP, where there is no clipboard API.
    const put = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", put, { once: true });
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", put);
    if (!copied) return "The browser refused to copy. Download the tokens as JSON instead.";
  }
  return "The IDs are copied.";
}

// The browser draws the picture because it has fonts for every script.
async function picture(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const width = Math.max(900, 440 * page.querySelectorAll("section").length);
  const sheet = document.createElement("div");
  sheet.append(page.querySelector("style"), page.querySelector("main"));
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  // Inside the picture a rem is 16 pixels and the app's fonts are not loaded; measure it so.
  sheet.firstChild.textContent = sheet.firstChild.textContent.replace('"Source Code Pro",', "");
  const host = document.body.appendChild(document.createElement("div"));
  host.style.cssText = `all:initial;position:fixed;visibility:hidden;width:${(width * rem) / 16}px`;
  host.attachShadow({ mode: "open" }).append(sheet);
  const height = Math.ceil((sheet.offsetHeight * 16) / rem) + 4;
  host.remove();

  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">` +
      `<foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(sheet)}` +
      "</foreignObject></svg>",
  )}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PICTURE_SCALE * width, PICTURE_SCALE * height);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
