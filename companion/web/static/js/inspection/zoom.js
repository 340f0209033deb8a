// Zooms the photo or the clean grid, so that each tile is a large enough touch target.

import { isTouchDevice } from "../camera/photo-picker.js";
import { h } from "../dom.js";
import { icon } from "../parts.js";
import { redraw } from "../shell.js";

const MIN_TARGET_PX = 44;
export const ZOOMED_TILE_PX = 48;

/**
 * Returns the zoom state of one view.
 * @param {string} viewName Names the view in labels and in its `data-zoom` attribute.
 */
export function createZoom(viewName) {
  const zoom = {
    isZoomed: false,

    /**
     * Zooms in, and scrolls the point of `event` to the center, or the middle if there is none.
     * @param {MouseEvent} [event]
     */
    zoomIn(event) {
      const viewport = document.querySelector(`[data-zoom="${viewName}"]`);
      const box = viewport?.firstElementChild?.getBoundingClientRect();
      const x = event && box ? (event.clientX - box.x) / box.width : 0.5;
      const y = event && box ? (event.clientY - box.y) / box.height : 0.5;
      zoom.isZoomed = true;
      redraw();
      viewport?.scrollTo(
        x * viewport.scrollWidth - viewport.clientWidth / 2,
        y * viewport.scrollHeight - viewport.clientHeight / 2,
      );
      viewport?.scrollIntoView({ block: "nearest" });
    },

    /**
     * Runs `editTile`, unless a finger tapped a tile under MIN_TARGET_PX, which zooms in instead.
     * @param {MouseEvent} event
     * @param {() => unknown} editTile
     */
    handleTileTap(event, editTile) {
      const { width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
      // A click from a keyboard or a screen reader has a `detail` of 0.
      const isImprecise = isTouchDevice && event.detail > 0 && width < MIN_TARGET_PX;
      return isImprecise && !zoom.isZoomed ? zoom.zoomIn(event) : editTile();
    },

    /** @param {Element} content */
    renderViewport: (content) =>
      h("div.zoom-viewport", { class: zoom.isZoomed && "zoomed", "data-zoom": viewName }, content),

    renderButton() {
      const label = zoom.isZoomed ? "Zoom out" : "Zoom in";
      function toggleZoom() {
        if (!zoom.isZoomed) return zoom.zoomIn();
        zoom.isZoomed = false;
        redraw();
      }
      const attributes = { "aria-label": `${label}: ${viewName}`, onclick: toggleZoom };
      return h("button.quiet.zoom", attributes, icon("search"), label);
    },
  };
  addEventListener("hashchange", () => {
    zoom.isZoomed = false;
  });
  return zoom;
}
