/**
 * What a person has chosen to keep among duplicates. A choice is a text in the address, which is
 * tied to its group as it was then: its fingerprint, the kept file's place, and some of its members.
 */

const ALL = "all";
const MEMBERS_NOTED = 8;

/** FNV-1a. */
function digest(text) {
  return [...text].reduce((sum, letter) => Math.imul(sum ^ letter.codePointAt(0), 16777619) >>> 0, 2166136261).toString(36);
}

/** Changes with anything that a person would have to look at again. */
export function fingerprint({ kind, confirmed, files }) {
  return digest(JSON.stringify([kind, confirmed, files]));
}

function isAbout(group) {
  const members = new Set(group.paths.map(digest));
  return (choice) => choice.split(".").slice(2).some((member) => members.has(member));
}

/** Returns the choices with this file kept in this group, or with all its files kept if none is given. */
export function choosing(chosen, group, file) {
  const concerns = isAbout(group);
  const place = file ? group.files.indexOf(file) : ALL;
  const choice = [fingerprint(group), place, ...group.paths.slice(0, MEMBERS_NOTED).map(digest)].join(".");
  return [...chosen.filter((each) => !concerns(each)), choice];
}

/** Returns the file to keep, or nothing if all stay. They do among look-alikes, and if the group has changed since a choice. */
export function keeper(group, chosen) {
  if (!group.confirmed) return undefined;
  const choice = chosen.find(isAbout(group));
  if (!choice) return group.files.find((file) => file.key === group.keep && group.kind !== "similar");
  const [madeFor, place] = choice.split(".");
  return madeFor === fingerprint(group) && place !== ALL ? group.files[Number(place)] : undefined;
}

/** Is the same for all the names of one file. */
export function identity(file) {
  return file.same_file_as ?? file.key;
}

/** Another name of the kept file is no copy to delete, nor is an archive's member. */
export function spare(group, chosen) {
  const kept = keeper(group, chosen);
  return kept ? group.files.filter((file) => !file.stays && identity(file) !== identity(kept)) : [];
}
