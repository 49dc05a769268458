//! Node.js and npm, which only the end-to-end tests need.

use anyhow::{Context, Result, ensure};

use super::{installers, version_of};
use crate::shell::{Shell, setting};

/// Playwright's minimum.
const OLDEST: u32 = 20;
const ADVICE: &str = "the end-to-end tests need Node.js 20 or later with npm: put it on PATH, or set NODE";

pub fn find(shell: &mut Shell) -> Result<()> {
    if let Some(named) = setting("NODE") {
        let node = shell
            .find(&named)
            .with_context(|| format!("NODE is set to {}, which is not a program", named.display()))?;
        // Putting a folder such as /usr/bin first would hide other tools, so only do it when needed.
        if shell.find("node").as_ref() != Some(&node) {
            shell.prefer(node.parent().context("NODE has no folder")?)?;
        }
    } else if !is_usable(shell) {
        let prefix = installers::prefix("nodejs", "22")?;
        if installers::installed(&prefix, "node").is_some()
            || installers::conda(shell, &prefix, &["nodejs=22"])
        {
            installers::adopt(shell, &prefix, "node")?;
        } else {
            installers::apt(shell, &["nodejs", "npm"]).context(ADVICE)?;
        }
    }
    ensure!(is_usable(shell), ADVICE);
    Ok(())
}

fn is_usable(shell: &Shell) -> bool {
    version_of(shell, "node".as_ref()).is_some_and(|version| version >= vec![OLDEST])
        && shell.find("npm").is_some()
}
