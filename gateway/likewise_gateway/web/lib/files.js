// Saving a file, and the files that the user dropped or chose, each as `{ name, file }`. Inside a folder, the name is
// the path below it.

export function chosenFiles(input) {
  return Array.from(input.files, (file) => ({ name: belowTop(file.webkitRelativePath) || file.name, file })).filter(
    ({ name, file }) => !file.webkitRelativePath || !isHidden(name),
  );
}

export async function droppedFiles(transfer) {
  // The browser empties the list as soon as the event's handler waits.
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const folders = dropped.filter(({ entry }) => entry?.isDirectory).length;
  const found = [];
  for (const { entry, file } of dropped) {
    // Two folders may hold files of the same name.
    if (entry?.isDirectory) await walk(entry, folders > 1 ? `${entry.name}/` : "", found);
    else found.push({ name: file.name, file });
  }
  return found;
}

export function saveFile(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function haveSameBytes(...files) {
  if (files[0].size !== files[1].size) return false;
  const [a, b] = await Promise.all(files.map(async (file) => new Uint8Array(await file.arrayBuffer())));
  return a.every((byte, place) => byte === b[place]);
}

async function walk(folder, prefix, found) {
  const reader = folder.createReader();
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) {
    for (const entry of batch.filter(({ name }) => !isHidden(name))) {
      const name = prefix + entry.name;
      if (entry.isDirectory) await walk(entry, `${name}/`, found);
      else found.push({ name, file: await new Promise((resolve) => entry.file(resolve, () => resolve(null))) });
    }
  }
}

function belowTop(path) {
  return path.slice(path.indexOf("/") + 1);
}

function isHidden(path) {
  return /(^|\/)\./.test(path);
}
