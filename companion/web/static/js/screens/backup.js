// The host's controls for downloading and restoring a backup.

import { address, post } from "../api.js";
import { h } from "../dom.js";
import { count } from "../parts.js";
import { confirmFirst, toast } from "../shell.js";

const BACKUP_PATH = "/api/backup";

/** @param {() => Promise<void>} reload Fetches and redraws the screen's data. */
export function backupView(reload) {
  /** @param {{ target: HTMLInputElement }} event */
  function confirmRestore({ target }) {
    const file = target.files?.[0];
    target.value = "";
    if (!file) return;
    confirmFirst(
      `Restore ${file.name}?`,
      "It replaces every table, all history and the word lists. " +
        "A copy of today's data is kept in the data folder, under backups.",
      "Restore",
      async () => {
        toast("Restoring…");
        const { tables } = await post(BACKUP_PATH, file, {});
        toast(`Restored ${count(tables, "table")}.`);
        await reload();
      },
    );
  }

  return h(
    "div.row.even",
    h("a.button", { href: address(BACKUP_PATH), download: true }, "Download a backup"),
    h(
      "label.button",
      "Restore a backup",
      h("input.unseen", { type: "file", onchange: confirmRestore }),
    ),
  );
}
