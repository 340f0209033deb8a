// What this page's token lets it do.

import { get, insist, Refusal } from "./api.js";

export const me = await insist(() => get("/api/me"));

/** The server hangs up on a far larger file, which would look like dropped Wi-Fi. */
export function checkPhotoSize(file) {
  if (file.size > me.photo_limit)
    throw new Refusal(`The file is over the limit of ${me.photo_limit / 1e6} MB.`);
}
