#pragma once

/* The folder beside a workspace's sources that hidden paths lead into. */
#define OJB_STAND_INS "/.outside/files"

/*
 * The lines of a trace, which the watching library writes and ojbisect reads. Each is one of these
 * letters, a blank and a path without links.
 */
typedef enum {
    OJB_EVENT_NEW = 'N',      /* a file was made */
    OJB_EVENT_FOLDER = 'O',   /* a folder was made, or moved there */
    OJB_EVENT_REPLACED = 'W', /* a file got contents that owe nothing to its old ones */
    OJB_EVENT_EDITED = 'E',   /* a file may have kept some of its contents */
    OJB_EVENT_TOUCHED = 'T',  /* an empty file was opened for writing */
    OJB_EVENT_APPENDED = 'A',
    OJB_EVENT_DELETED = 'D',
    OJB_EVENT_READ_BACK = 'F', /* a file was read that has changed since the job began */
    OJB_EVENT_PROBED = 'P',    /* a script asked whether an older file in a scratch folder exists */
    OJB_EVENT_HANDED = 'X',    /* a program that cannot be watched, such as sudo, may write there */
    /* The rest are noted for the paths that the job was told to watch, and mostly only once. */
    OJB_EVENT_READ = 'R',
    OJB_EVENT_EXAMINED = 'L', /* as by stat() */
    OJB_EVENT_LISTED = 'S',   /* its name was seen in its folder */
    OJB_EVENT_MISSED = 'M',   /* it was asked for and is not there */
    OJB_EVENT_BYPASSED = 'B', /* the dynamic linker loaded a file that should have been hidden */
} OjbEvent;
