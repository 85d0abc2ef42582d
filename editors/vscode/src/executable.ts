/** Finds the `yanxi` command. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

/** The command's absolute path. Throws an error that says what to do when it is missing or may not run. */
export async function findYanxi(): Promise<string> {
  if (!vscode.workspace.isTrusted) {
    throw new Error("Yanxi starts once you trust this workspace.");
  }
  const configured = vscode.workspace.getConfiguration("yanxi").get("path", "").trim();
  // An editor started from the desktop often lacks the folder that pipx and uv install into.
  const folders = [process.env.PATH ?? "", path.join(homedir(), ".local", "bin")];
  const found = await which(expand(configured || "yanxi"), {
    path: folders.join(path.delimiter),
    // Node cannot start a .cmd or .bat file without a shell.
    pathExt: process.platform === "win32" ? ".EXE" : undefined,
    nothrow: true,
  });
  if (found) {
    return path.resolve(found);
  }
  throw new Error(
    configured
      ? `The setting yanxi.path is "${configured}", which is not a program. Correct it, or clear it.`
      : 'The yanxi command was not found. Set yanxi.path, or run "pipx install SOURCE" with the folder, wheel or git+ URL of Yanxi.',
  );
}

function expand(command: string): string {
  if (/^~[/\\]/.test(command)) {
    return path.join(homedir(), command.slice(2));
  }
  const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return path.basename(command) === command ? command : path.resolve(base, command);
}
