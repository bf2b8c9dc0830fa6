/** How the page writes paths, times and sizes. */

function cut(path) {
  return path.lastIndexOf(path.includes("/") ? "/" : "\\");
}

/** A URL's query is left out, since it may hold a signature. */
export function shownPath(path) {
  return /^https?:/i.test(path) ? path.replace(/\/\/[^/]*@/, "//").replace(/\?.*/s, "?…") : path;
}

export function fileName(path) {
  return shownPath(path).slice(cut(shownPath(path)) + 1);
}

/** Returns the name of the file that a row is of, without its frame or page. */
export function nameOfRow(key) {
  return fileName(key.replace(/\/#\w+=[\d.]+$/, ""));
}

export function folderOf(path) {
  return shownPath(path).slice(0, Math.max(0, cut(shownPath(path))));
}

function two(number) {
  return String(number).padStart(2, "0");
}

/** Writes an instant in this machine's zone, in the form that capture times have. */
export function dateTime(instant) {
  if (instant == null) return null;
  const time = new Date(instant);
  const day = [time.getFullYear(), two(time.getMonth() + 1), two(time.getDate())].join("-");
  return `${day} ${[time.getHours(), time.getMinutes(), time.getSeconds()].map(two).join(":")}`;
}

export function clock(seconds) {
  if (seconds == null) return null;
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(whole % 60)}`;
}

export function size(bytes) {
  if (bytes == null) return null;
  const step = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** step).toFixed(step === 0 ? 0 : 1)} ${["B", "kB", "MB", "GB", "TB"][step]}`;
}

export function pixels({ image_width, image_height }) {
  return image_width && `${image_width} × ${image_height}`;
}

export function vectorStart(values) {
  return `[${values.map((value) => value.toFixed(4)).join(", ")}, …]`;
}
