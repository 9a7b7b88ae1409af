import { columnKeys, columnsForm } from "./form-columns.js";
import { requestForm, requestKeys } from "./form-request.js";
import { otherSettings, runKeys, runsForm } from "./form-runs.js";

/** Each setting that no form shows at the moment is listed with the others, so that none in force is hidden. */
export const forms = {
  Request: requestForm,
  Columns: columnsForm,
  "Paging and runs": (table) => [
    runsForm(table),
    otherSettings(table, new Set(["query", ...requestKeys(table), ...columnKeys(), ...runKeys(table)])),
  ],
};
