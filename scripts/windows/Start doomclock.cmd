@echo off
rem Starts the service and opens the console. If the service is already running, opens its console.
title doomclock
if exist "%~dp0python\python.exe" goto start
echo Unpack the zip first: right-click it, choose Extract All, and start doomclock from the new folder.
pause
exit /b 1

:start
"%~dp0python\python.exe" -m doomclock serve --open %*
if not errorlevel 1 exit /b 0
pause
exit /b 1
