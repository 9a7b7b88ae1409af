/** What the command's own HTTP servers share. */
package io.rowtap.cli.server;
