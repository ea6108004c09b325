@echo off
rem Run doomclock from a clone on Windows, installing what it needs first: scripts\run demo
setlocal
set "venv=%~dp0..\.venv"
set "recent=import sys; sys.exit(sys.hexversion < 0x030B0000)"

"%venv%\Scripts\python.exe" -c "import pip" >nul 2>nul
if "%errorlevel%"=="0" goto run
set "python=py -3"
%python% -c "%recent%" >nul 2>nul
if "%errorlevel%"=="0" goto make_venv
set "python=python"
%python% -c "%recent%" >nul 2>nul
if "%errorlevel%"=="0" goto make_venv
echo doomclock: Python 3.11 or later is needed, and none was found. Install it from python.org. 1>&2
exit /b 1

:make_venv
echo doomclock: making a virtual environment in .venv 1>&2
%python% -m venv --clear "%venv%" 1>&2
if not "%errorlevel%"=="0" exit /b 1

:run
"%venv%\Scripts\python.exe" "%~dp0install_copy.py" "%~1" 1>&2
if not "%errorlevel%"=="0" exit /b 1
"%venv%\Scripts\doomclock.exe" %*
exit /b %errorlevel%
