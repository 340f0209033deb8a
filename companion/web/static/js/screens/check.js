// Checking a photo with no game.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { gridSource } from "../inspection/grid-source.js";
import { describeVerdict } from "../inspection/headline.js";
import { inspectionView } from "../inspection/inspection.js";
import { me } from "../me.js";
import { icon, select } from "../parts.js";
import { captureGrid } from "../scanner/scanner.js";
import { openInvitation } from "../sheets/invitation.js";
import { openWords } from "../sheets/words.js";
import { announce, redraw } from "../shell.js";
import { termsFields } from "./terms-fields.js";

/** The capture that `startCheck` opened, until the screen takes it. */
let pendingCapture = null;

/** Opens the camera and the check screen in one tap. */
export function startCheck() {
  // The scanner closes on a hashchange, so the route must change synchronously.
  history.pushState(null, "", "#/check");
  dispatchEvent(new HashChangeEvent("hashchange"));
  pendingCapture = captureGrid({ path: "/api" });
}

export async function checkScreen({ signal }) {
  let inspection;
  let players = "2";
  const terms = await termsFields({}, judgeAgain);
  const isPairs = () => terms.game().shape === "pairs";
  const query = () => ({ ...terms.values(), players: isPairs() ? players : null });

  function show(answer) {
    inspection = answer;
    announce(answer ? describeVerdict(answer).join(". ") : "");
    redraw();
  }

  async function judgeAgain(changed) {
    // A verdict under the old terms must not stay up if the new ones are refused.
    const held = inspection?.id;
    show(null);
    // Another edition or reader may see other letters, so the photo must be read afresh.
    if (held && !["edition", "reader"].includes(changed))
      show(await get(`/api/checks/${held}`, query()));
  }

  const send = (kind, body, more) =>
    (kind === "check"
      ? get(`/api/checks/${body.check}`, query())
      : post(`/api/checks/${kind}`, body, { ...query(), ...more })
    ).then(show);
  const source = gridSource(
    () => send,
    () => ({ path: "/api", query: query() }),
    signal,
  );
  if (pendingCapture) source.sendCapture(pendingCapture);
  pendingCapture = null;

  function playersField() {
    const [fewest, most] = terms.game().seats;
    const seats = Array.from({ length: most - fewest + 1 }, (_, n) => [fewest + n, fewest + n]);
    return select("Players", players, seats, (value) => ((players = value), judgeAgain()));
  }

  const draw = () =>
    h(
      "div.stack",
      { class: !inspection && "narrow" },
      h(
        "div.row.apart",
        h("h1", "Check a grid"),
        me.is_host &&
          h(
            "button.quiet",
            { onclick: () => openInvitation("/api") },
            icon("phone"),
            "Use a phone",
          ),
      ),
      inspection
        ? inspectionView(inspection, {
            correct: (body) => send(`${inspection.id}/corrections`, body),
            lookUp: (word) => openWords({ terms: query(), word }),
            again: source.again,
          })
        : source.prompt(),
      h(
        "section.card.stack.narrow",
        { "aria-label": "Checked under" },
        terms.dictionaryField(),
        terms.renderDictionaryDetails(),
        terms.tilesFields(),
        terms.gameField(),
        isPairs() && playersField(),
      ),
    );

  return { draw, terms: query };
}
