// Starts `symcheck server`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const { findProgram } = require("./program");

const DOCUMENTS = [
  // Packages and classes are not checked, but their unsaved macros count.
  { scheme: "file", pattern: "**/*.{md,markdown,mdx,qmd,Rmd,rmd,txt,rst,org,tex,Rnw,rnw,sty,cls}" },
  ...["markdown", "latex", "quarto", "rmd"].map((language) => ({ scheme: "untitled", language })),
  { notebook: "jupyter-notebook", language: "markdown" },
];
const NOT_INSTALLED =
  "symcheck is not installed in this project's environment or on the PATH. " +
  "Run “pip install path/to/a/clone/of/symcheck” there, or set symcheck.path.";

let client;
let output;
let restarting = Promise.resolve();

function activate(context) {
  output = vscode.window.createOutputChannel("symcheck", { log: true });
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("symcheck.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("symcheck.path")) restart();
    }),
  );
  return restart();
}

function restart() {
  restarting = restarting
    .then(deactivate)
    .then(start)
    .catch((error) => output.error(error));
  return restarting;
}

async function start() {
  const settings = () => vscode.workspace.getConfiguration("symcheck");
  const configured = settings().get("path");
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const command = findProgram(configured, folders, process.env.PATH ?? "");
  if (!command) {
    offerHelp(configured ? `symcheck.path names no program: ${configured}` : NOT_INSTALLED);
    return;
  }
  output.info(`Starting ${command} server`);
  client = new LanguageClient(
    "symcheck",
    { command, args: ["server"] },
    {
      documentSelector: DOCUMENTS,
      outputChannel: output,
      initializationOptions: () => ({ inlayHints: settings().get("inlayHints") }),
      synchronize: { configurationSection: "symcheck" },
    },
  );
  await client.start();
}

async function offerHelp(message) {
  const choice = await vscode.window.showWarningMessage(message, "Try again", "Set the path");
  if (choice === "Try again") restart();
  if (choice === "Set the path") {
    vscode.commands.executeCommand("workbench.action.openSettings", "symcheck.path");
  }
}

async function deactivate() {
  const running = client;
  client = undefined;
  // A server that is slow to stop is killed, which must not keep the next from starting.
  if (running?.isRunning()) await running.stop().catch((error) => output.warn(String(error)));
}

module.exports = { activate, deactivate };
