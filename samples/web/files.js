// The user's files, which recipes may name. They stay in this browser.

const MAX_BYTES = 256 * 2 ** 20;

/** @type {Map<string, File>} */
export const files = new Map();

/** @param {File} file */
export async function addFile(file) {
  const { name, type } = file;
  if (file.size > MAX_BYTES) throw new Error(`${name} is past the limit of ${MAX_BYTES} bytes`);
  // A copy, since the browser withdraws a file that changes on the disk.
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be read; if it is a folder, give the files in it`);
  });
  files.set(name, new File([bytes], name, { type }));
}

/** Asks the user for files. @returns {Promise<File[]>} */
export function chooseFiles(accept = "") {
  const chooser = /** @type {HTMLInputElement} */ (document.getElementById("chooser"));
  chooser.accept = accept;
  chooser.value = "";
  chooser.click();
  return new Promise((resolve) => {
    chooser.onchange = () => resolve([...(chooser.files ?? [])]);
  });
}
