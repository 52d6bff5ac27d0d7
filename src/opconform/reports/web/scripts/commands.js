// The commands that the page offers. rerun.py chooses their words.

/** @import { Backend, Child } from "./types.js" */

import { run } from "./data.js";
import { copyable, quiet } from "./widgets.js";

/** @param {string} word */
const shellWord = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {string[]} words */
const command = (words) => copyable(words.map(shellWord).join(" "));

/** @param {string} id */
const isSweep = (id) => run.backends.some((backend) => id in backend.rerun.sweeps);

/** @param {string} id of a case. A sweep has too many inputs to show. */
export const showCommand = (id) => !(run.model || isSweep(id)) && command([...run.show, id]);

/**
 * The command that gives this backend's result on this case again, and what else that takes.
 * @param {Backend} backend
 * @param {string} id
 * @returns {Child}
 */
export function rerunCommand({ rerun, about }, id) {
  const rules = run.earlierRules && ` It judges by newer rules than this run's, so the verdict may differ.`;
  if (rerun.export) {
    return [command(rerun.export), quiet("This judges again the outputs that the device wrote in that folder.", rules)];
  }
  if (run.model && !rerun.check) return quiet("The model or its inputs were given in Python, and not as files.");
  const words = rerun.check ?? (isSweep(id) ? rerun.sweeps[id] : rerun.case && [...rerun.case, id]);
  if (!words) return quiet("The options of this sweep were not recorded, so there is no command to show.");
  return [command(words), quiet(`Run it in the folder where this run was started, with ${about}.`, rules)];
}
