/** Downloads the selection as a PNG of the photo's size: white on black, or the photo cut out. */
function save(tree, selected, photo) {
  const { width, height } = tree;
  const tooLarge = () => alert("This browser cannot draw a picture as large as the photo.");
  const sheet = Object.assign(document.createElement("canvas"), { width, height });
  try {
    const mask = new ImageData(width, height);
    const outside = photo ? 0 : rgba(0, 0, 0);
    tree.paint(new Int32Array(mask.data.buffer), (atom) => (selected[atom] ? rgba(255, 255, 255) : outside));
    const context = sheet.getContext("2d");
    context.putImageData(mask, 0, 0);
    context.globalCompositeOperation = "source-in";
    if (photo) context.drawImage(photo, 0, 0, width, height);
  } catch {
    return tooLarge();
  }
  sheet.toBlob((blob) => {
    if (!blob) return tooLarge();
    const download = `${document.title.replace(/\.[^.]*$/, "")}.${photo ? "cutout" : "mask"}.png`;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download }).click();
  });
}
