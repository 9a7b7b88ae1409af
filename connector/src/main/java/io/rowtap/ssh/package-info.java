/** Logs in to an SSH server and reads its files by SFTP. It knows nothing of settings or stores. */
package io.rowtap.ssh;
