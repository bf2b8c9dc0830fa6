/** Keeps the pictures that were searched by in the browser. An address holds only a picture's id. */
import { MAX_UPLOAD_BYTES, Refusal } from "./api.js";

const KEPT = 20;

function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Refusal("upload_lost"));
  });
}

async function shelf(mode) {
  const opening = indexedDB.open("imgest");
  opening.onupgradeneeded = () => opening.result.createObjectStore("uploads", { autoIncrement: true });
  return (await done(opening)).transaction("uploads", mode).objectStore("uploads");
}

/** Returns the picture's id. A dropped folder passes for a file until it is read. */
export async function keepUpload(files) {
  if (files.length !== 1) throw new Refusal("one_picture");
  const [file] = files;
  if (file.size > MAX_UPLOAD_BYTES) throw new Refusal("too_large");
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refusal("one_picture");
  });
  if (bytes.byteLength === 0) throw new Refusal("bad_image");
  const uploads = await shelf("readwrite");
  const id = await done(uploads.add({ name: file.name, bytes }));
  uploads.delete(IDBKeyRange.upperBound(id - KEPT));
  return id;
}

export async function upload(id) {
  const kept = Number(id) > 0 && (await done((await shelf("readonly")).get(Number(id))));
  if (!kept) throw new Refusal("upload_lost");
  return new File([kept.bytes], kept.name);
}
