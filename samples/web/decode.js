// The browser decodes pictures, turns them upright and converts them to sRGB.

const MAX_PIXELS = 100e6;

/** @param {File} file */
export async function decodePicture(file) {
  const bitmap = await createImageBitmap(file, { premultiplyAlpha: "none" }).catch(() => {
    throw new Error(`${file.name} is damaged, or is no picture that this browser can read`);
  });
  const { width, height } = bitmap;
  if (width * height > MAX_PIXELS)
    throw new Error(`${file.name} is ${width}x${height}, past the limit of ${MAX_PIXELS} px`);
  // A canvas multiplies colours by alpha, and 8 bits could not give them back exactly.
  const settings = { willReadFrequently: true, colorType: "float16" };
  const canvas = new OffscreenCanvas(width, height).getContext("2d", settings);
  if (!canvas) throw new Error(`${file.name} is too large for this browser`);
  canvas.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas.getImageData(0, 0, width, height);
}
