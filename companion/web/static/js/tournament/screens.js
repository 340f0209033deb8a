// The screens of a club night, by the first segment of their URL fragment.

import { createCardsScreen } from "./cards.js";
import { createOrganizerScreen } from "./organizer.js";
import { createProjectorScreen } from "./projector.js";
import { createSetupScreen } from "./setup.js";
import { createStationScreen } from "./station.js";

export const TOURNAMENT_SCREENS = {
  club: createSetupScreen,
  tournament: createOrganizerScreen,
  cards: createCardsScreen,
  station: createStationScreen,
  projector: createProjectorScreen,
};
