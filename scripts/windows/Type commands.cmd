@echo off
rem Opens a command prompt that knows the command doomclock.
title doomclock commands
set "PATH=%~dp0bin;%PATH%"
cd /d "%USERPROFILE%"
echo Type a command, such as: doomclock backup. doomclock --help lists them all.
cmd /k
