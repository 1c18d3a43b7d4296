// Where the symcheck program is.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const ENVIRONMENTS = [".venv", "venv", "env", ".conda"];
const [SCRIPTS, NAME] =
  process.platform === "win32" ? ["Scripts", "symcheck.exe"] : ["bin", "symcheck"];

/** The one that is configured, or else the project's own, or else the first on the search path. */
function findProgram(configured, folders, searchPath) {
  if (configured) {
    const expanded = configured.replace(/^~(?=[\\/])/, () => os.homedir());
    return [path.resolve(folders[0] ?? "", expanded)].find(isProgram);
  }
  const own = folders.flatMap((folder) => ENVIRONMENTS.map((x) => path.join(folder, x, SCRIPTS)));
  const shared = searchPath.split(path.delimiter).filter(path.isAbsolute);
  return [...own, ...shared].map((folder) => path.join(folder, NAME)).find(isProgram);
}

function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

module.exports = { findProgram };
