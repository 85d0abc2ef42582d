/** Which workspace folders are Yanxi projects, and which one a command is meant for. */

import * as path from "node:path";
import * as vscode from "vscode";

const MARKS = "{.yanxi/project.json,source/modules/*/module.json,source/modules/*/yanxi.json}";

export async function projectFolders(): Promise<vscode.WorkspaceFolder[]> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const marks = await Promise.all(
    folders.map((folder) => vscode.workspace.findFiles(new vscode.RelativePattern(folder, MARKS), null, 1)),
  );
  return folders.filter((_, index) => marks[index]?.length);
}

/** The only folder, or that of the active file, or the user's choice. */
export async function chooseFolder(): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (!folders.length) {
    throw new Error("Open a folder first.");
  }
  const active = vscode.window.activeTextEditor?.document.uri;
  const obvious = folders.length === 1 ? folders[0] : active && vscode.workspace.getWorkspaceFolder(active);
  return (obvious ?? (await vscode.window.showWorkspaceFolderPick()))?.uri;
}

export function isInside(file: vscode.Uri, folder: vscode.Uri): boolean {
  // On Windows, VS Code spells a drive letter in either case; fsPath settles on one.
  const relative = path.relative(folder.fsPath, file.fsPath);
  return file.scheme === folder.scheme && relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
