import { casePage } from "./case.js";
import { comparisonPage } from "./comparison.js";
import { documentOf, type Page } from "./layout.js";
import { overviewPage } from "./overview.js";
import { repetitionPage } from "./repetition.js";
import { repetitionsPage } from "./repetitions.js";
import { runPage } from "./run.js";
import { runsPage } from "./runs.js";
import { scorecardPage } from "./scorecard.js";
import type { Place, PlaceOf, Site } from "./site.js";

const PAGES: { [Name in Place["page"]]: (site: Site, place: PlaceOf<Name>) => Promise<Page> } = {
  overview: overviewPage,
  scorecard: scorecardPage,
  runs: runsPage,
  case: casePage,
  run: runPage,
  repetitions: repetitionsPage,
  repetition: repetitionPage,
  comparison: comparisonPage,
};

/** A page as a whole HTML document. Throws a `MissingPage` for one that is not there. */
export async function draw<Name extends Place["page"]>(
  site: Site,
  place: PlaceOf<Name> & { page: Name },
): Promise<string> {
  return documentOf(site, await PAGES[place.page](site, place), place.page);
}
