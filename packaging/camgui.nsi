; The Windows installer, made from dist/camgui. It installs for one user, with no administrator.
; Saved work is kept in another folder, which neither it nor the uninstaller touches.

!if /FileExists "${NSISDIR}\Stubs\zlib-amd64-unicode"
    Target amd64-unicode
!else
    Target x86-unicode ; the only kind that NSIS's own download has
!endif
!include MUI2.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\camgui"
!define FILE_TYPE "Software\Classes\camgui.study"
!define MUI_ICON "..\build\camgui.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\camgui.exe"
!define MUI_WELCOMEPAGE_TEXT "camgui outlines and measures structures in ultrasound scans. It is not a \
    certified medical device.$\n$\nIt will be installed for you alone, and needs no administrator."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "camgui will be removed. Your scans and your saved work will be kept."

Name "camgui ${VERSION}"
OutFile "..\dist\camgui-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\camgui"
RequestExecutionLevel user
ManifestDPIAware true

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be deleted, so this stops before it has removed half of one.
!macro RemoveProgram
    retry:
    ClearErrors
    Delete "$INSTDIR\camgui.exe"
    Delete "$INSTDIR\camgui-cli.exe"
    IfErrors 0 closed
    MessageBox MB_RETRYCANCEL "camgui is running. Close it, then try again." /SD IDCANCEL IDRETRY retry
    Abort
    closed:
    RMDir /r "$INSTDIR\_internal"
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "..\dist\camgui\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut /NoWorkingDir "$SMPROGRAMS\camgui.lnk" "$INSTDIR\camgui.exe"

    WriteRegStr HKCU "Software\Classes\.camgui" "" "camgui.study"
    WriteRegStr HKCU "${FILE_TYPE}" "" "camgui study"
    WriteRegStr HKCU "${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\camgui.exe,0"
    WriteRegStr HKCU "${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\camgui.exe" "%1"'
    !insertmacro AnnounceFileTypes

    WriteRegStr HKCU "${LISTING}" DisplayName "camgui"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\camgui.exe"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\LICENSE"
    Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\camgui.lnk"
    DeleteRegKey HKCU "Software\Classes\.camgui"
    DeleteRegKey HKCU "${FILE_TYPE}"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro AnnounceFileTypes
SectionEnd
